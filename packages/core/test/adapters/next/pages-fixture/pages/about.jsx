export const getStaticProps = () => ({ props: { name: process.env.ONLY_IN_BUILD ?? 'lost' } })
export default ({ name }) => <h1>{name}</h1>

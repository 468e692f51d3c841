import { readName } from '../catalog.js'

export const getStaticProps = async ({ locale }) => ({ props: { locale, name: await readName(`home-${locale}`) } })
export default ({ name }) => <h1>{name}</h1>
